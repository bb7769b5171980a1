#pragma once

#include "ui/model/run.h"

// A ga_job_spec together with the text that it points to. It borrows the matrices.
class JobSpec
{
public:
    JobSpec(const RunRequest &request, const std::vector<NamedMatrix> &inputs)
        : m_expression(request.expression.toUtf8()), m_spec(specFor(request))
    {
        for (const NamedMatrix &input : inputs) {
            m_names.push_back(input.name.toUtf8());
            m_inputs.push_back({m_names.back().constData(), input.matrix.get()});
        }
        m_spec.expression = m_expression.constData();
        m_spec.inputs = m_inputs.data();
        m_spec.input_count = m_inputs.size();
    }
    Q_DISABLE_COPY_MOVE(JobSpec)
    ~JobSpec() = default;

    const ga_job_spec *get() const { return &m_spec; }

private:
    QByteArray m_expression;
    std::vector<QByteArray> m_names;
    std::vector<ga_input> m_inputs;
    ga_job_spec m_spec;
};
