#include "ui/shell/command_line.h"

#include "ui/persistence/document.h"
#include "ui/session/request.h"

#include <QCommandLineParser>

namespace
{

const char *const usage =
    R"(Usage: gpuarith [WORKSPACE.gpuarith] [SCRIPT.m] [KERNEL.cu] [NAME=FILE | FILE]... [OPTION]...
Matrix arithmetic on CPUs and GPUs, with verdicts and timings.
A bare FILE is named A, B, C and so on.

  --run EXPR             run an expression once the files are open
  --devices ID,ID        the two devices, such as cpu,cuda:0 or cpu,cpu@naive
  --dtype TYPE           %1
  --pages first|last     which dimension of a NumPy array counts its pages (default: last)
  --screenshot FILE.png  save a picture of the window after the run, and exit; without --run,
                         a SCRIPT.m is run
  --tab TAB              the tab in that picture: matrix, script, compare, timing, sweep, kernel
                         or devices; with sweep, --run times the expression at growing sizes;
                         with kernel, the default after a KERNEL.cu, it is the expected result
  --colours COLOURS      light or dark, instead of the desktop's
  -h, --help             show this text
  --version              show the version
)";

// Each of these returns what is wrong, or nothing.

QString readInputs(const QStringList &arguments, CommandLine &command)
{
    for (const QString &argument : arguments) {
        const QByteArray bytes = argument.toUtf8();
        std::array<char, GA_NAME_SIZE> name{};
        const char *path = nullptr;
        ga_error error{};
        if (ga_input_split(bytes.constData(), name.data(), &path, &error) != GA_OK)
            return error.message;
        if (!name[0] && argument.endsWith(Document::extension, Qt::CaseInsensitive)) {
            if (!command.workspace.isEmpty())
                return "A window holds one workspace, but two are named.";
            command.workspace = argument;
            continue;
        }
        if (!name[0] && isScriptFile(argument)) {
            if (!command.script.isEmpty())
                return "A window holds one script, but two are named.";
            command.script = argument;
            continue;
        }
        if (!name[0] && isKernelFile(argument)) {
            if (!command.kernel.isEmpty())
                return "A window holds one kernel's source, but two are named.";
            command.kernel = argument;
            continue;
        }
        for (const CommandLine::Input &earlier : command.inputs) {
            if (!earlier.name.isEmpty() && earlier.name == name.data())
                return "Two inputs are called " + earlier.name + '.';
        }
        command.inputs.push_back({name.data(), path});
    }
    return {};
}

QString readRequest(const QCommandLineParser &parser, RunRequest &request, ReadChoices &choices)
{
    request.expression = parser.value("run");
    const Request asked(request);
    ga_error error{};
    for (const char *flag : {"--dtype", "--devices", "--pages"}) {
        if (parser.isSet(flag + 2) &&
            ga_request_set(asked.get(), ga_option_find(flag, asked->command),
                           qUtf8Printable(parser.value(flag + 2)), &error) != GA_OK)
            return error.message;
    }
    choices.plain.pages = asked->read->pages;
    choices.plain.dtype = asked->job->dtype; // so that a file of that type is not widened
    request.dtype = asked->job->dtype;
    request.devices = {asked->first_device, asked->run->device};
    return {};
}

// `words` are in the order of the enumeration.
template <typename Enum>
QString readChoice(const QCommandLineParser &parser, const QString &option,
                   const QStringList &words, std::optional<Enum> &choice)
{
    if (!parser.isSet(option))
        return {};
    const auto index = words.indexOf(parser.value(option));
    if (index < 0)
        return "--" + option + " takes one of " + words.join(", ") + '.';
    choice = static_cast<Enum>(index);
    return {};
}

} // namespace

CommandLine::CommandLine(const QStringList &arguments)
{
    QCommandLineParser parser;
    for (const char *option : {"run", "devices", "dtype", "pages", "screenshot", "tab", "colours"})
        parser.addOption({option, {}, "value"});
    parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
    parser.addOption(QCommandLineOption("version"));
    if (!parser.parse(arguments)) {
        error = parser.errorText() + " See gpuarith --help.";
        return;
    }
    if (parser.isSet("help"))
        answer = QString(usage).arg(ga_option_find("--dtype", GA_COMMAND_COMPARE)->expects);
    else if (parser.isSet("version"))
        answer = "gpuarith " GA_VERSION "\n";

    runs = parser.isSet("run");
    screenshot = parser.value("screenshot");
    QStringList errors{
        readInputs(parser.positionalArguments(), *this), readRequest(parser, request, choices),
        readChoice(parser, "tab",
                   {"matrix", "script", "compare", "timing", "sweep", "kernel", "devices"}, tab),
        readChoice(parser, "colours", {"light", "dark"}, appearance)};
    runsScript = !runs && !script.isEmpty() && !screenshot.isEmpty();
    errors.removeAll(QString());
    error = errors.value(0);
}
