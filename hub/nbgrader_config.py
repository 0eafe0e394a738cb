"""nbgrader as a student sees it: an exchange of their own, which no classmate can enter."""

import os

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "least-squares"
c.CourseDirectory.max_file_size = 20_000  # kB
c.KernelManager.transport = "ipc"  # for the Validate button, as in jupyter_server_config.py
c.Exchange.root = os.environ.get("MATRIX_OLS_EXCHANGE", "")
