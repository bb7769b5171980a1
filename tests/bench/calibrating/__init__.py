"""The parts of calibration.py. Of these, only `trials` consults gpuarith."""
