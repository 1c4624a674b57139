"""A model that a test adds to a copy of the package."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.models.spec import Spec


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    reach: int = option(1, "Words on each side of a mention.", least=1)


SPEC = Spec(
    name="toy",
    model_class="mcmemnet.models.toy.model:Toy",
    flags=(Flags,),
    defaults={"epochs": 2, "learning_rate": 2.0},
    shape=("reach",),
    optimizer="mcmemnet.models.toy.model:adagrad",
)
