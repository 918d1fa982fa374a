import numpy as np
import torch
from transformers import Dinov2Config, Dinov2Model

from ave_models.picture.backbone import DEVIATION, MEAN, Backbone, fit_to_patches
from ave_models.pretrained import DINOV2_SMALL, fetch
from samples import picture


def test_backbone_gives_the_tokens_of_the_reference_implementation():
    weights = fetch(DINOV2_SMALL)
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    reference = Dinov2Model.from_pretrained(weights.parent, config=config).eval()
    pictures = fit_to_patches(picture("coffee.png"), 150)[None]
    pixels = torch.tensor((pictures / 255 - np.array(MEAN)) / np.array(DEVIATION)).float().permute(0, 3, 1, 2)
    with torch.no_grad():
        expected = reference(pixels).last_hidden_state

    (exact,) = Backbone(weights, torch.device("cpu"), torch.float32).tokens(pictures)
    (fast,) = Backbone(weights, torch.device("cpu")).tokens(pictures)

    assert torch.allclose(exact, expected, atol=5e-3)
    assert torch.cosine_similarity(fast, expected, dim=-1).mean() > 0.99
