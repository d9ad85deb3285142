from butfor_shared.accuracy import calibration_error, causal_bias_index, f1, overall_accuracy

__all__ = ["calibration_error", "causal_bias_index", "f1", "overall_accuracy"]
