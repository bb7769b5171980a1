#pragma once

#include "gpuarith.h"

#include <QPdfWriter>

// Makes the page just large enough for a drawing of so many dots.
inline void setUpPdfPage(QPdfWriter &writer, QSize dots, int dotsPerInch)
{
    writer.setCreator("gpuarith " GA_VERSION);
    writer.setResolution(dotsPerInch);
    writer.setPageSize(
        QPageSize(QSizeF(dots) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins(QMarginsF());
}
