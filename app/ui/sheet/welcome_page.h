#pragma once

#include <QWidget>

struct Actions;

// What the window shows while it has no matrix: the ways to get one, and the examples.
class WelcomePage : public QWidget
{
public:
    explicit WelcomePage(const Actions &actions);
};
