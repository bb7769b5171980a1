// The pages of the help: those of the manual, and the list of functions.
#pragma once

#include <QPalette>
#include <QTextDocument>

#include <vector>

struct HelpPage {
    QString name, title; // "window.md", "The window"
};

std::vector<HelpPage> helpPages(); // those to begin with come first
// Each heading gets the anchor that links to it use. Pictures are fitted to `width`.
void typeset(const QString &page, QTextDocument &document, const QPalette &palette, int width);
