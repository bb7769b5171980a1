#pragma once

#include <QWidget>

// An action should see what is being typed into a cell, and editors commit on losing the focus.
void commitTyping(const QWidget &window);
