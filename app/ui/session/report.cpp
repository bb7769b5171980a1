#include "ui/session/report.h"

#include <QFile>

Report::Report(Run run, std::shared_ptr<ga_device_list> hardware)
    : m_run(std::move(run)), m_hardware(std::move(hardware)), m_request(m_run.request)
{
    const RunRequest &request = m_run.request;
    m_request->read->pages = request.pageAxis();
    for (const RunInput &input : request.inputs.value_or(std::vector<RunInput>())) {
        m_inputs.push_back(describe(input));
        m_inputPages.push_back(input.shape.pages);
    }
    if (request.kernel)
        takeGenerators(request.kernel->generators);
    for (const QString &note : m_run.notes)
        m_notes.push_back(m_request.keepBytes(note.toUtf8()));

    m_report.comparison = m_run.whole();
    m_report.shape = m_run.shape;
    m_report.request = m_request.get();
    m_report.inputs = m_inputs.data();
    m_report.input_count = m_inputs.size();
    m_report.input_pages = m_inputPages.data();
    if (!m_run.isTimed())
        m_report.given = &m_inputs[--m_report.input_count];
    m_report.hardware = m_hardware.get();
    m_report.notes = m_notes.data();
    m_report.note_count = m_notes.size();
    m_report.time = m_run.time.toSecsSinceEpoch();
    if (request.asScript().isInFile())
        m_report.script_path = m_request.keepBytes(QFile::encodeName(request.scriptPath));
    if (request.kernel && request.kernel->isInFile())
        m_report.kernel_path = m_request.keepBytes(QFile::encodeName(request.kernel->path));
}

// From a file, a float64 input would not take its pointer's type, and one that is made of sizes
// would not follow them. So the command then makes its inputs as the kernel's own arguments.
void Report::takeGenerators(const QStringList &generators)
{
    std::vector<ga_report_input> generated = m_inputs;
    for (ga_report_input &input : generated) {
        for (const QString &generator : generators) {
            if (generator.section('=', 0, 0) != input.name)
                continue;
            m_report.has_arguments |= !input.expression || input.shape.dtype == GA_FLOAT64;
            input.expression = m_request.keep(generator.section('=', 1));
        }
    }
    if (m_report.has_arguments)
        m_inputs = generated;
}

QString Report::command(QStringList &caveats) const
{
    ga_error error{};
    const NotedCall call({nullptr, nullptr, &error}, caveats);
    QString text;
    if (ga_report_text(get(), GA_REPORT_COMMAND, call.observer, into(text), call.error) != GA_OK)
        caveats << error.message;
    if (m_report.has_arguments)
        caveats << "The command makes its inputs anew, so random ones get other values.";
    return text;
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
    ga_read_options &read = m_reads.emplace_back(m_choices.emplace_back(choices).options());
    read.variable = nullptr;
    if (input.shape.pages == 1 && choices.plain.pages == GA_PAGES_LAST)
        read.pages = m_request->read->pages; // which makes no difference to it
    const bool isOwnWay = choices.settlesText() || read.pages != m_request->read->pages;
    return {m_request.keepBytes(input.name.toUtf8()),
            input.shape,
            input.matrix.get(),
            isInFile ? m_request.keepBytes(path) : nullptr,
            m_request.keep(source.expression),
            m_request.keepBytes(origin.toUtf8()),
            isOwnWay ? &read : nullptr,
            choices.dtype};
}
