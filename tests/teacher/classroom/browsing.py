"""Using the pages in a browser."""


def find_all(browser, selector):
    return browser.find_elements("css selector", selector)


def cells(browser, title):
    index = [th.text for th in find_all(browser, "th")].index(title)
    script = "return [...document.querySelectorAll('tbody tr')].map(r => r.cells[%d].textContent)"
    return browser.execute_script(script % index)


def click(browser, text):
    element = browser.find_element("xpath", f"//*[self::a or self::button][.='{text}']")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    element.click()
