"""How a prompt was counted."""

from ...model.diff.rendering import Rendered
from ...model.diff.tokens import is_calibrated


def counting(rendered: Rendered, is_scaled: bool) -> str:
    if is_scaled:
        return "The total is the provider's count. Its split between the parts is an estimate."
    is_known = rendered.model and is_calibrated(rendered.model.tokenizer)
    said = "Token counts are estimates for this model's tokenizer."
    if not is_known:
        said = "Token counts are rough estimates: this model's tokenizer has not been measured."
    if rendered.has_unseen_tokens:
        said += " Images, files, built-in tools and what the provider holds can add many more."
    return said
