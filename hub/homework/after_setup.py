"""The last step of a hub's `setup`, run by the hub's own Python: new students get what has been released."""

import sys

from hub.homework.commands import hand_out_again
from hub.homework.old_gradebook import take_over
from hub.homework.on_hub import HubCourse
from hub.installation import Installation
from hub.system import HubError

if __name__ == "__main__":
    try:
        course = HubCourse(Installation.from_environment())
        take_over(course)
        hand_out_again(course)
    except HubError as error:
        sys.exit(str(error))
