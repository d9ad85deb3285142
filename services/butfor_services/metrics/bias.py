from butfor_shared.accuracy import calibration_error

__all__ = ["calibration_error"]
