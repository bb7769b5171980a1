#include "ui/session/report.h"

#include <QFile>

#include <cstdlib>

Report::Report(Run run, std::shared_ptr<ga_device_list> hardware)
    : m_run(std::move(run)), m_hardware(std::move(hardware)), m_job(specFor(m_run.request)),
      m_options(optionsFor(m_run.request, 1))
{
    const RunRequest &request = m_run.request;
    m_job.expression = keep(request.expression.toUtf8());
    for (const RunInput &input : request.inputs.value_or(std::vector<RunInput>()))
        m_inputs.push_back(describe(input));
    for (const QString &note : m_run.notes)
        m_notes.push_back(keep(note.toUtf8()));

    m_report.comparison = lendComparison(m_run);
    m_report.shape = m_run.shape;
    m_report.job = &m_job;
    m_report.inputs = m_inputs.data();
    m_report.input_count = m_inputs.size();
    if (!m_run.isTimed())
        m_report.given = &m_inputs[--m_report.input_count];
    m_report.devices[0] = keep(request.devices[0].toUtf8());
    m_report.devices[1] = keep(request.devices[1].toUtf8());
    m_report.options = &m_options;
    m_report.hardware = m_hardware.get();
    m_report.notes = m_notes.data();
    m_report.note_count = m_notes.size();
    m_report.time = m_run.time.toSecsSinceEpoch();
    if (const std::optional<Kernel> &kernel = request.kernel) {
        m_report.kernel = m_kernel.emplace(*kernel).get();
        m_report.kernel_path = kernel->isInFile() ? keep(QFile::encodeName(kernel->path)) : nullptr;
    }
}

QString Report::command(QStringList &caveats) const
{
    const ga_observer observer{
        nullptr,
        [](void *list, const char *sentence) { *static_cast<QStringList *>(list) << sentence; },
        &caveats};
    char *text = nullptr;
    ga_error error{};
    if (ga_report_text(get(), GA_REPORT_COMMAND, &observer, &text, &error) != GA_OK)
        caveats << error.message;
    return std::unique_ptr<char, decltype(&std::free)>(text, std::free).get();
}

const char *Report::keep(QByteArray bytes)
{
    return m_texts.emplace_back(std::move(bytes)).constData();
}

ga_report_input Report::describe(const RunInput &input)
{
    const Source &source = *input.source;
    const bool isInFile = source.isInFile();
    QString origin = input.origin;
    if (source.isEdited)
        origin += ", edited";
    else if (!isInFile && !source.path.isEmpty())
        origin += ", which has changed since";
    const ReadChoices &choices = source.choices;
    QByteArray path = QFile::encodeName(source.path);
    if (!choices.variable.isEmpty())
        path += ':' + choices.variable;
    ga_read_options &read = m_reads.emplace_back(choices.plain);
    read.skip_columns = choices.skipColumns.isEmpty() ? nullptr : keep(choices.skipColumns);
    read.encoding_name = choices.encodingName.isEmpty() ? nullptr : keep(choices.encodingName);
    return {keep(input.name.toUtf8()),
            input.shape,
            input.matrix.get(),
            isInFile ? keep(path) : nullptr,
            source.expression.isEmpty() ? nullptr : keep(source.expression.toUtf8()),
            keep(origin.toUtf8()),
            choices.settlesText() ? &read : nullptr,
            choices.dtype};
}
