#pragma once

#include "gpuarith.h"
#include "ui/session/run.h"

#include <deque>

// A run as the library's ga_report. It owns all that this points to, so any thread may use it.
class Report
{
public:
    explicit Report(Run run, std::shared_ptr<ga_device_list> hardware = {});
    Q_DISABLE_COPY_MOVE(Report)
    ~Report() = default;

    const ga_report *get() const { return &m_report; }

    // The command line that repeats the run. `caveats` gets what has to be done before it works.
    QString command(QStringList &caveats) const;

private:
    const char *keep(QByteArray bytes);
    ga_report_input describe(const RunInput &input);

    Run m_run;
    std::shared_ptr<ga_device_list> m_hardware;
    std::deque<QByteArray> m_texts;
    std::deque<ga_read_options> m_reads;
    std::vector<ga_report_input> m_inputs;
    std::vector<const char *> m_notes;
    std::optional<KernelSpec> m_kernel;
    ga_job_spec m_job;
    ga_run_options m_options;
    ga_report m_report = GA_REPORT_INIT;
};
