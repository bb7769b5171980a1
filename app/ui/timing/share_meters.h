#pragma once

#include "ui/common/sides.h"

#include <QBoxLayout>
#include <QWidget>

// For each side, its kernel's rate and how much of the device's measured peak that is.
class ShareMeters : public QWidget
{
public:
    ShareMeters();

    void present(const Sides &sides);

private:
    QVBoxLayout *m_sides;
};
