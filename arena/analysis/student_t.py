"""Student's t quantile for 95% intervals. Every run needs it, and SciPy's is slow to import."""

from math import atan, cos, log1p, nan, pi, sin, sqrt, tan

import numpy as np

Z_95 = 1.959964
"""The standard normal's 97.5th percentile."""


def compute_t_95(degrees_of_freedom: int) -> float:
    """Compute the 97.5th percentile, which is NaN if `degrees_of_freedom` is below 1.

    The probability within ``sqrt(degrees_of_freedom) * tan(angle)`` of zero is a finite series in the cosine
    of the angle (Abramowitz and Stegun, 26.7.3 and 26.7.4). It is concave, so Newton's method converges.
    """
    if degrees_of_freedom < 1:
        return nan
    is_odd = degrees_of_freedom % 2
    powers = np.arange(is_odd, degrees_of_freedom + 1, 2)
    coefficients = np.append(2 / pi if is_odd else 1, 1 - 1 / powers[1:]).cumprod()
    angle, step = atan(Z_95 / sqrt(degrees_of_freedom)), 1.0
    while abs(step) > 1e-9 * angle:
        terms = coefficients * np.exp(powers * (log1p(-(sin(angle) ** 2)) / 2))
        probability = is_odd * 2 * angle / pi + sin(angle) * terms[:-1].sum()
        step = (0.95 - probability) * cos(angle) / (degrees_of_freedom * terms[-1])
        angle += step
    return sqrt(degrees_of_freedom) * tan(angle)
