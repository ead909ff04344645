"""The data that both hierarchy lessons' presets use, so that their trees can be compared."""

SIX_POINTS = (
    "data=typed&data.table=x,y%0A0.4005,0.5306%0A0.2148,0.3854%0A0.3457,0.3156%0A0.2652,0.1875"
    "%0A0.0789,0.4139%0A0.4548,0.3022"
)
BLOBS = "data=blobs&rows=40&data.classes=3&data.noise=1.2&data.seed=5"
