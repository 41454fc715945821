"""Summarisation models in PyTorch: the paper's, its baselines, their training and evaluation."""

from prufer.errors import import_extra

import_extra("torch", "models")
import_extra("safetensors", "models")

from prufer.models.comparison import compare  # noqa: E402
from prufer.models.evaluation import evaluate  # noqa: E402
from prufer.models.presets import PRESETS  # noqa: E402
from prufer.models.run import Run  # noqa: E402
from prufer.models.settings import Settings  # noqa: E402
from prufer.models.summarizer import Summarizer  # noqa: E402
from prufer.models.training import train  # noqa: E402

__all__ = ["PRESETS", "Run", "Settings", "Summarizer", "compare", "evaluate", "train"]
