import time


def wait_for(condition, timeout=90, interval=0.1):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition.__qualname__} was still {value!r} after {timeout} s")
        time.sleep(interval)
    return value
