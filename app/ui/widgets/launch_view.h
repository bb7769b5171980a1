#pragma once

#include "gpuarith_lab.h"

#include <QWidget>

class Label;

// The grid of blocks over a matrix, and the thread that lies on a cell.
class LaunchView : public QWidget
{
public:
    LaunchView();

    void setLaunch(const ga_launch_shape &shape, const QString &title);
    void clear(const QString &why);

private:
    Label *m_words;
};
