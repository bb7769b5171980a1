#pragma once

#include <qcustomplot.h>

// A plot in the palette's colours, under a row with its title, its legend and a button that saves
// it. A subclass keeps its data, draws it in populate(), and calls refresh() when it changes.
class Chart : public QCustomPlot
{
    Q_OBJECT

public:
    using Format = QString (*)(double);

    explicit Chart(const QString &title);

    QString title() const { return m_title->text(); }
    void setTitle(const QString &title);
    void hideTitleRow(); // where there is little room

    // Writes a PNG at twice the size on screen, or a vector PDF, by the extension. Returns why it
    // could not, or nothing. A failure leaves an existing file whole.
    QString save(const QString &path);
    void askToSave(); // returns at once; its dialog saves, or says why it cannot

protected:
    enum class Scale { Linear, Logarithmic };
    static QString timeTick(double ms);        // "1 µs"
    static QString countTick(double value);    // "0.1", "1k", "1M"
    static QString flopsTick(double gflops);   // "1 TFLOP/s"
    static QString changeTick(double percent); // "+5%"

    // Adds the plottables and items, of which there are none yet, and sets the axes' ranges.
    virtual void populate() = 0;
    void refresh();

    static void setScale(QCPAxis *axis, Scale scale, Format format);
    void setRows(const QStringList &names); // names y = 0, 1, … from the top
    QColor seriesColour(int index) const;   // 0 is grey, for the CPU; 1 is green, for a kernel
    QCPScatterStyle seriesMark(int index, double size = 8) const; // a shape of its own as well
    // Text at a point of the data, which may stand out of the axes.
    QCPItemText *addText(const QString &text, QPointF at, Qt::Alignment alignment);

    void changeEvent(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void applyTheme();
    void paintWithMargins(QCPPainter &painter);
    bool writePng(QIODevice &file);
    bool writePdf(QIODevice &file);

    QCPTextElement *m_title;
    QPushButton *m_saveButton;
};
