#pragma once

#include "gpuarith.h"
#include "ui/session/request.h"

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
    void takeGenerators(const QStringList &generators);
    ga_report_input describe(const RunInput &input);

    Run m_run;
    std::shared_ptr<ga_device_list> m_hardware;
    Request m_request;
    std::deque<ReadChoices> m_choices; // copies, as a source may change
    std::deque<ga_read_options> m_reads;
    std::vector<ga_report_input> m_inputs;
    std::vector<int64_t> m_inputPages;
    std::vector<const char *> m_notes;
    ga_report m_report = GA_REPORT_INIT;
};
