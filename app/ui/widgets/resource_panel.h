#pragma once

#include "gpuarith_lab.h"

#include <QWidget>

class Label;

// What a compiled kernel takes of a multiprocessor, and its PTX.
class ResourcePanel : public QWidget
{
public:
    ResourcePanel();

    // Either may be null. Neither is kept.
    void setProgram(const ga_program *program, const ga_kernel_plan *plan);

private:
    Label *m_words;
};
