#include "kernel_driver.h"

#include <QDir>
#include <QLineEdit>
#include <QPointer>
#include <QTabBar>

QString addKernel(const QString &body)
{
    return "__global__ void add(const float *A, const float *B, float *out, int n)\n{\n"
           "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    " +
           body + "\n}\n";
}

QString addLauncher()
{
    return R"(#include <cuda_runtime.h>

__global__ void add(const float *A, const float *B, float *C, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        C[i] = A[i] + B[i];
}

__global__ void copy(const float *from, float *to, int N)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        to[i] = from[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    float *sum;
    cudaMalloc(&sum, N * sizeof(float));
    add<<<(N + 255) / 256, 256>>>(A, B, sum, N);
    copy<<<16, 128>>>(sum, C, N);
    cudaFree(sum);
}
)";
}

QString racingKernel()
{
    return R"(__global__ void reverse(const float *A, float *out)
{
    __shared__ float tile[256];
    tile[threadIdx.x] = A[threadIdx.x];
    out[threadIdx.x] = tile[255 - threadIdx.x];
}
)";
}

QString carelessProgram()
{
    return R"(#include <cstdio>

__global__ void fill(int *cells) { cells[threadIdx.x] = 7; }

int main(int count, char **words)
{
    int *cells, first = 0;
    cudaMalloc(&cells, 2048 * sizeof(int));
    fill<<<1, 2048>>>(cells);
    fill<<<1, 64>>>(cells);
    cudaMemcpy(&first, cells, sizeof first, cudaMemcpyDeviceToHost);
    printf("%s %d\n", count > 1 ? words[1] : "nothing", first);
}
)";
}

KernelDriver::KernelDriver()
{
    if (!waitUntilIdle())
        qFatal("The devices were not found in time.");
    window.showTab(MainWindow::KernelPage);
}

QString KernelDriver::headline() const
{
    return find<QWidget>("kernelBanner")->findChild<QLabel *>("headline")->text();
}

QString KernelDriver::banner() const
{
    QStringList lines;
    for (const QLabel *line : find<QWidget>("kernelBanner")->findChildren<QLabel *>())
        lines << line->text();
    return lines.join(' ');
}

QStringList KernelDriver::rows(const QString &list) const
{
    QStringList texts;
    for (const QListWidgetItem *item : find<RowList>(list)->findItems({}, Qt::MatchContains))
        texts << item->text();
    return texts;
}

KernelDetails::Page KernelDriver::details() const
{
    return static_cast<KernelDetails::Page>(find<QTabBar>("Kernel's details")->currentIndex());
}

void KernelDriver::showDetails(KernelDetails::Page page) const
{
    find<QTabBar>("Kernel's details")->setCurrentIndex(page);
}

bool KernelDriver::waitUntilAllIdle()
{
    constexpr int timeoutMs = 120000;
    return QTest::qWaitFor(
        [this] { return bench.engine().isIdle() && !lab().compiler().isPending(); }, timeoutMs);
}

bool KernelDriver::openLesson(const QString &name)
{
    for (QAction *action : menu().lessons->actions()) {
        if (action->isEnabled() && name == ga_lesson_at(action->data().toInt())->name) {
            action->trigger();
            return waitUntilAllIdle();
        }
    }
    return false;
}

bool KernelDriver::openFile(const QString &path)
{
    opener().open({path});
    return waitUntilAllIdle();
}

void KernelDriver::write(const QString &source) const
{
    editor().selectAll();
    editor().replaceSelectedText(source);
}

void KernelDriver::fill(const QString &field, const QString &text) const
{
    auto *line = find<QLineEdit>(field);
    line->selectAll();
    QTest::keyClick(line, Qt::Key_Delete);
    QTest::keyClicks(line, text);
}

void KernelDriver::choose(const QString &function) const
{
    auto *picker = find<QComboBox>("Function");
    picker->setCurrentIndex(picker->findText(function));
    emit picker->activated(picker->currentIndex());
}

bool KernelDriver::acceptLines(const QString &title, const QString &lines)
{
    auto *editor = find<CodeEditor>(title);
    const QPointer<QDialog> dialog = qobject_cast<QDialog *>(editor->window());
    if (!lines.isEmpty())
        editor->setText(lines);
    for (QPushButton *button : dialog->findChildren<QPushButton *>()) {
        if (button->isDefault())
            button->click();
    }
    const bool isClosed = QTest::qWaitFor([&dialog] { return dialog.isNull(); });
    window.activateWindow();
    return isClosed && waitUntilAllIdle();
}

bool KernelDriver::answer(QMessageBox::StandardButton button)
{
    const QPointer<QMessageBox> box = window.findChild<QMessageBox *>();
    if (!box)
        return false;
    box->button(button)->click();
    const bool isClosed = QTest::qWaitFor([&box] { return box.isNull(); });
    window.activateWindow();
    return isClosed && waitUntilAllIdle();
}

bool KernelDriver::saveShots(const QString &name)
{
    const QString folder = qEnvironmentVariable("GPUARITH_TEST_SHOTS");
    if (folder.isEmpty())
        return true;
    bool isSaved = QDir().mkpath(folder) && waitUntilAllIdle();
    for (const bool isDark : {true, false}) {
        theme::setAppearance(isDark ? theme::Appearance::Dark : theme::Appearance::Light);
        QTest::qWait(100); // lets the layouts catch up
        const QString file = QString("kernel-%1-%2.png").arg(name, isDark ? "dark" : "light");
        isSaved &= window.grab().save(QDir(folder).filePath(file));
    }
    return isSaved;
}
