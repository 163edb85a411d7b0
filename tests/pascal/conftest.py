from tests.confidences.conftest import scene

__all__ = ["scene"]
