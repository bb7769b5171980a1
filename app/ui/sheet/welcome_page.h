#pragma once

#include <QWidget>

struct Actions;

// What the window shows while it has no matrix: the ways to get one, and the examples.
QWidget *makeWelcomePage(const Actions &actions);
