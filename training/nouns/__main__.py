"""Embeds the project's nouns with SigLIP's text model, so that users never load it."""

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import SiglipTextModel

from inkwalk.vision.models import model_folder
from inkwalk.vision.nouns import MEANINGS, PROMPTS
from inkwalk.vision.siglip import MODEL

LENGTH = 64  # The model reads its answer off the last of this many tokens.
END = "</s>"


@torch.inference_mode()
def main() -> None:
    folder = model_folder(MODEL, "tokenizer.json")
    model = SiglipTextModel.from_pretrained(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding(length=LENGTH, pad_id=tokenizer.token_to_id(END), pad_token=END)
    tokens = torch.tensor([one.ids for one in tokenizer.encode_batch(PROMPTS.tolist())])
    meanings = torch.cat([model(batch).pooler_output for batch in tokens.split(16)])
    save_file({"meanings": torch.nn.functional.normalize(meanings).half()}, MEANINGS)


if __name__ == "__main__":
    main()
