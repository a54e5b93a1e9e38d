"""Open space: polygon obstacles in the plane. It needs Shapely, which the ``geometry`` extra installs."""

from ...utils.extras import require_extra

require_extra("shapely", "geometry")
