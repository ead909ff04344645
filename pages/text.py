from stepmine.ui.lesson_page import lesson_page

lesson_page("text")
