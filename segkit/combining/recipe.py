"""What the manifest of a combined model says. Reading it loads no kernel."""

import pydantic

from segkit.combining.settings import CombinationSettings

FIRST_LEG, SECOND_LEG = "first", "second"
"""The folders of a cascade's two models."""


def member_folder(number: int) -> str:
    """For the member at that place, from 0."""
    return f"member-{number + 1}"


class Recipe(pydantic.BaseModel):
    members: list[tuple[str, pydantic.PositiveInt]]
    """Each member's name, and how many translations of a line its search is asked for."""
    n_best: pydantic.PositiveInt
    """How many of those vote."""
    settings: CombinationSettings
    is_tuned: bool
    has_text_model: bool
