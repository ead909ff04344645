def view(tab, name):
    tab.locator(".st-key-control-look-view").get_by_text(name).click()


def test_a_pair_opens_in_correlation_and_back_returns_to_the_same_view(tab):
    tab.open("data?data=penguins", ".ch-overview").button("body_mass_g").click()
    tab.says("body_mass_g", "figcaption")
    view(tab, "Scatter matrix")
    tab.has(view="scatter")
    tab.locator(".ch-cell[data-pick='0,2']").click()
    tab.has(lesson="correlation", features="bill_length_mm,flipper_length_mm", step=1)
    tab.go_back()
    tab.wait_for_selector(".ch-cell[data-pick='0,3']")
    assert "features" not in tab.has(view="scatter", data="penguins")
    view(tab, "Dependence")
    tab.says("flipper_length_mm and species: η = 0.882", ".ch")
    tab.choose("Across", "body_mass_g")
    tab.choose("Up", "flipper_length_mm")
    tab.says("= 0.871", ".st-key-figure-pair")
    tab.locator(".stButton").get_by_text("Open in Correlation").locator("visible=true").click()
    tab.has(lesson="correlation", features="body_mass_g,flipper_length_mm", step=1)


def test_named_bins_of_a_file_show_before_and_after(tab):
    tab.open("data?view=preparation", ".ch-words")
    tab.upload("age,pay\n" + "".join(f"{10 * i},{i % 3}.5\n" for i in range(1, 6)))
    tab.says("10 to 50", ".ch-words")
    for label, text in (("Bins", "age:2"), ("Bin names", "age:young|old")):
        tab.get_by_role("textbox", name=label, exact=True).fill(text)
        tab.press("Enter")
    tab.says("young3old2", ".ch-bars")
    tab.choose("Bins closed on", "The left: a ≤ x < b")
    tab.says("young2old3", ".ch-bars")
