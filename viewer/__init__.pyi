"""The public names. Editors and mypy read this as it stands, and `lazy_loader` imports each on first use."""

from .evolving import evolve as evolve
from .explanation import explain as explain
from .figures.course import course as course
from .figures.trails import trail as trail
from .reports.page import report as report
from .reports.roster import roster as roster
from .windows.play import play as play
from .windows.watch import watch as watch
