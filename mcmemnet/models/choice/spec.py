"""`--model=choice`."""

from mcmemnet.models.flags import WordFlags
from mcmemnet.models.spec import Spec

SPEC = Spec(
    name="choice",
    task="choice",
    model_class="mcmemnet.models.choice.model:ChoiceReader",
    flags=(WordFlags,),
    defaults={"embedding_size": 32, "epochs": 8, "learning_rate": 0.03, "weight_decay": 0.05},
    shape=("embedding_size",),
)
