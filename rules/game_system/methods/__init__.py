"""Score generation methods. To add one, write its module and add it to `AnyMethod`."""

from typing import Annotated

from pydantic import Field

from rules.game_system.methods.array import ArrayMethod
from rules.game_system.methods.manual import ManualMethod
from rules.game_system.methods.point_buy import PointBuyMethod
from rules.game_system.methods.pool import PoolMethod
from rules.game_system.methods.roll import RollMethod

AnyMethod = Annotated[
    RollMethod | ArrayMethod | PoolMethod | PointBuyMethod | ManualMethod,
    Field(discriminator="kind"),
]
