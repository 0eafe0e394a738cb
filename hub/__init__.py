"""A JupyterHub for one class on one Linux server. See docs/hub.md.

The set-up runs before anything is installed, so it imports only the standard library.
"""
