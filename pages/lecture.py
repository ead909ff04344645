from stepmine.ui.lecture_page import lecture_page

lecture_page()
