"""The exercises of the course, one module a lesson. These files hold the answers."""
