"""Increasing maps for transformation kernel estimators."""

from pyl1kde.transforms.adaptive import NormalScores, Pieces
from pyl1kde.transforms.base import Custom, Extended, Identity, Reflected, Transform
from pyl1kde.transforms.circular import VonMisesScores
from pyl1kde.transforms.families import (
    Arcsine,
    Asinh,
    BoxCox,
    Logit,
    Probit,
    RuppertWand,
    ShiftedPower,
)

__all__ = [
    "Arcsine",
    "Asinh",
    "BoxCox",
    "Custom",
    "Extended",
    "Identity",
    "Logit",
    "NormalScores",
    "Pieces",
    "Probit",
    "Reflected",
    "RuppertWand",
    "ShiftedPower",
    "Transform",
    "VonMisesScores",
]
