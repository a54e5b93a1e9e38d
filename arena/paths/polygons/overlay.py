"""Unions and differences of regions, snap-rounded to a fine grid.

In floating point, Shapely can drop a whole polygon whose edge almost coincides with that of another.
"""

from collections.abc import Sequence
from math import ceil, log10, ulp

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

type Region = Polygon | MultiPolygon


def compute_grid_size(regions: Sequence[Region]) -> float:
    """Return the finest usable grid for `regions`. It is a power of ten, which preserves short decimals."""
    return 10.0 ** ceil(log10(4 * ulp(np.abs(shapely.total_bounds(regions)).max())))


def merge_regions(regions: Sequence[Region], grid_size: float) -> Region:
    """Return the union of `regions`."""
    return _extract_polygons(shapely.union_all(regions, grid_size=grid_size), grid_size)


def subtract_regions(region: Region, others: Sequence[Region], grid_size: float) -> Region:
    """Return the part of `region` that is in none of `others`."""
    return _extract_polygons(
        region.difference(merge_regions(others, grid_size), grid_size=grid_size), grid_size
    )


def fill_holes(region: Region) -> BaseGeometry:
    """Return `region` with its holes filled."""
    return shapely.union_all([Polygon(part.exterior) for part in shapely.get_parts(region)])


def _extract_polygons(geometry: BaseGeometry, grid_size: float) -> Region:
    """Drop the lines and slivers that rounding leaves."""
    polygons = [part for part in shapely.get_parts(geometry) if part.area > part.length * grid_size]
    return polygons[0] if len(polygons) == 1 else MultiPolygon(polygons)
