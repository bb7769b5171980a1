#pragma once

#include "ui/session/run.h"

// A ga_job_spec together with the text that it points to. It borrows the matrices.
class JobSpec
{
public:
    JobSpec(const RunRequest &request, const std::vector<NamedMatrix> &inputs);
    Q_DISABLE_COPY_MOVE(JobSpec)
    ~JobSpec() = default;

    const ga_job_spec *get() const { return &m_spec; }
    const std::vector<const NamedMatrix *> &offered() const { return m_offered; } // its inputs

private:
    QByteArray m_expression;
    std::vector<const NamedMatrix *> m_offered;
    std::vector<QByteArray> m_names;
    std::vector<ga_input> m_inputs;
    ga_job_spec m_spec;
};
