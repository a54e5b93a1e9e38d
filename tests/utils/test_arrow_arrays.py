import numpy as np
import pyarrow as pa
import pytest

from arena.utils.arrow_arrays import convert_strings_to_arrow, convert_to_arrow, convert_to_numpy


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pa.array([1, 2, 3]).slice(1), [2, 3]),
        (pa.chunked_array([[1, None], [3]]), [1, -1, 3]),
        (pa.chunked_array([], pa.int64()), []),
        (pa.nulls(2), [-1, -1]),
    ],
)
@pytest.mark.parametrize("dtype", [np.int64, np.float64])
def test_nulls_are_replaced_and_values_are_cast(values, expected, dtype):
    actual = convert_to_numpy(values, dtype, null_value=-1)
    np.testing.assert_array_equal(actual, np.array(expected, dtype), strict=True)


def test_strided_values_are_converted():
    assert convert_to_arrow(np.arange(6, dtype=np.int32)[::2]) == pa.array([0, 2, 4], pa.int32())


@pytest.mark.parametrize("values", [[1, 2, 3], [0.5, 1.5, 2.5], [True, True, False]])
def test_invalid_items_are_null(values):
    actual = convert_to_arrow(np.array(values), is_valid=np.array([True, False, True]))
    assert actual == pa.array([values[0], None, values[2]])


@pytest.mark.parametrize("strings", [[], [""], ["a", "", "Zoë 棋"]])
def test_strings_equal_pyarrow_conversion(strings):
    assert convert_strings_to_arrow(strings) == pa.array(strings, pa.string())
