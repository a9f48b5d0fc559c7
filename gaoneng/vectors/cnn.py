"""The frozen network that turns a picture into features."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image
from torch.nn.utils.fusion import fuse_conv_bn_eval

from gaoneng.pretrained import Pretrained
from gaoneng.progress import Progress
from gaoneng.vectors.learner import Bits

SIDE, LARGEST_SIDE = 160, 224  # pixels; the second bounds a network that states a size of its own
SET_SHARE = 0.1  # of a picture's features, the strongest become 1
IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}


class Cnn(Pretrained):
    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, "--cnn", progress)
        if not hasattr(self.config, "num_channels"):
            raise self._refusal("it is not a model of pictures alone")
        stated = getattr(self.config, "image_size", None)
        self.side = min(stated, LARGEST_SIDE) if isinstance(stated, int) else SIDE
        settings = self._load(_Preprocessing)
        self._mean, self._deviation = (
            torch.tensor(settings.get(key) or usual) for key, usual in IMAGENET.items()
        )
        model = self._weights(transformers.AutoModel, dtype=torch.float32)
        _fuse(model)
        self._model = model.to(memory_format=torch.channels_last)

    @torch.inference_mode()
    def __call__(self, images: Sequence[Image.Image]) -> Bits:
        """A row of bits for each image, which is `side` pixels square."""
        levels = torch.from_numpy(np.array(images))
        pixels = (levels / 255 - self._mean) / self._deviation
        try:
            states = self._model(pixel_values=pixels.permute(0, 3, 1, 2)).last_hidden_state
        except ValueError, TypeError, RuntimeError, AttributeError:
            raise self._refusal(f"it gives no features for pictures of {self.side} px") from None
        # A CNN gives a map of each feature, and a transformer the features of each patch.
        features = (states.mean((2, 3)) if states.ndim == 4 else states.mean(1)).numpy()
        return np.packbits(features > np.quantile(features, 1 - SET_SHARE, 1, keepdims=True), 1)


class _Preprocessing:
    """Loads only the settings of an image processor, since the processor may need torchvision."""

    @staticmethod
    def from_pretrained(name: str, **options: Any) -> dict[str, Any]:
        if Path(name).is_dir() and not Path(name, "preprocessor_config.json").exists():
            return {}
        return transformers.ImageProcessingMixin.get_image_processor_dict(name, **options)[0]


def _fuse(model: torch.nn.Module) -> None:
    """Fold each batch norm of a ResNet into its convolution, which saves a pass over every map."""
    for block in list(model.modules()):
        convolution, norm = (getattr(block, n, None) for n in ("convolution", "normalization"))
        if isinstance(convolution, torch.nn.Conv2d) and isinstance(norm, torch.nn.BatchNorm2d):
            block.convolution = fuse_conv_bn_eval(convolution, norm)
            block.normalization = torch.nn.Identity()
