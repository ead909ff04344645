class Loops:
    def gradient(A, y, theta):
        slope = [0.0] * len(theta)
        for row, true in zip(A, y, strict=True):
            error = sum(a * t for a, t in zip(row, theta, strict=True)) - true
            for j, a in enumerate(row):
                slope[j] += 2 * error * a / len(y)
        return slope

    def step(theta, slope, rate):
        return [t - rate * s for t, s in zip(theta, slope, strict=True)]


class Arrays:
    def gradient(A, y, theta):
        return 2 * (A.T @ A @ theta - A.T @ y) / len(A)

    def step(theta, slope, rate):
        new = theta.copy()
        new -= slope * rate
        return new


SLIPS = [
    ("gradient", "gradient", "", lambda A, y, theta: (A @ theta - y) @ A / len(y)),
    ("gradient", "gradient", "", lambda A, y, theta: 2 * (A @ theta - y) @ A),
    ("step", "step", "", lambda theta, slope, rate: theta + rate * slope),
]
