from concurrent.futures import ThreadPoolExecutor

from arena.utils.call_monitor import monitor_calls


def compute_factorial(number):
    return number * compute_factorial(number - 1) if number else 1


def test_only_calls_of_this_thread_inside_the_context_are_reported():
    events = []
    with monitor_calls(
        compute_factorial.__code__, lambda arguments: events.append({**arguments}), events.append
    ):
        compute_factorial(2)
        with ThreadPoolExecutor() as executor:
            executor.submit(compute_factorial, 5)
    compute_factorial(3)
    assert events == [{"number": 2}, {"number": 1}, {"number": 0}, 1, 1, 2]
