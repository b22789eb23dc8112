"""Print the share of the area in which two zonings differ: `python -m installer.zonings A.tif B.tif`."""

import sys

import rasterio

if __name__ == "__main__":
    first, second = (rasterio.open(path).read(1, masked=True).filled(0) for path in sys.argv[1:])
    print((first != second).sum() / ((first > 0) | (second > 0)).sum())
