"""The bridge to R. Importing it does not start R or import rpy2."""

from pyl1kde.r.agreement import Agreement
from pyl1kde.r.cross_validation import cross_validate
from pyl1kde.r.export import export
from pyl1kde.r.session import RUnavailableError

__all__ = ["Agreement", "RUnavailableError", "cross_validate", "export"]
