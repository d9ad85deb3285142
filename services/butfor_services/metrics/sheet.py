from butfor_services.metrics.subsets import subsets_of

__all__ = ["subsets_of"]
