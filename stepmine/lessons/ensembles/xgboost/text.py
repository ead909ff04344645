"""XGBoost: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

NOISY = "data=moons&rows=300&data.flip=0.15&rounds=50&learning_rate=0.5"

TEXT = Text(
    title="XGBoost",
    summary="Gradient boosting whose trees weigh each split's gain against a price for leaves.",
    intro="Gradient boosting adds small trees that correct each other, and can end up learning "
    "the noise. XGBoost scores each split by how far it would lower the loss, and charges "
    "for extra leaves and for large steps. A split must earn its place.",
    about=About(
        assumes="The loss is close to a parabola over one step. A gain here has no ½, as in the "
        "xgboost package; the paper's gain and γ are half as large.",
        costs="As gradient boosting. This is the exact method, which tries every threshold; the "
        "package usually bins the features first.",
        use="Where plain gradient boosting overfits: λ, γ and sampling each hold the trees back.",
    ),
    presets={
        "works": Preset(
            "Gains and leaf weights",
            "Two sums, G and H, decide every split and every leaf. Twenty trees part the moons.",
            "data=moons&rows=200&data.noise=1.5&rounds=20&max_depth=2&learning_rate=0.5",
        ),
        "plain": Preset(
            "No penalties",
            "With λ = γ = 0 it is much like plain gradient boosting, and learns the wrong labels.",
            f"{NOISY}&l2=0&min_hessian=0",
        ),
        "gamma": Preset(
            "γ prunes",
            "The same wrong labels. Weak splits are undone, and test loss ends lower than plain.",
            f"{NOISY}&gamma=3",
        ),
        "lambda": Preset(
            "λ shrinks",
            "The same again. λ pulls small leaves to 0 hardest, and test loss ends lower too.",
            f"{NOISY}&l2=30",
        ),
        "sample": Preset(
            "Half the rows each round",
            "Each tree sees a fresh half of the rows, and the sum still follows the wave.",
            "data=wave&rows=150&rounds=30&max_depth=2&subsample=0.5",
        ),
    },
    vary="l2:0,1,10,100",
    order=4,
    card=0.1,
)
