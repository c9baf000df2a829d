title: My course
description: A few pages on contracts, with exercises that are graded in the browser.
