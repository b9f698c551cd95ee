// Replay scenes.txt through the exported C#. benchmarks/exported.py describes the file and the result.

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;

static class Replay {
    sealed class Scene {
        public bool Newborn;
        public Agent.Level Level;
        public Agent.Thing Body;
        public double[] Decided;  // where the body last did
        public double[] Wanted;  // the action, the kinds and the distances
    }

    static readonly string[] words = File.ReadAllText("scenes.txt").Split();
    static readonly Agent player = new Agent();
    static int taken;
    static long wrongRays, wrongActions, allocated;

    static double Number() => double.Parse(words[taken++]);

    static double Clock() => Process.GetCurrentProcess().TotalProcessorTime.TotalSeconds;

    static T[] Several<T>(double count, Func<T> read) => Enumerable.Range(0, (int)count).Select(_ => read()).ToArray();

    static Agent.Thing ReadThing() {
        var n = Several(10, Number);
        return new Agent.Thing {
            X = n[0], Y = n[1], Vx = n[2], Vy = n[3], Heading = n[4], Radius = n[5], Kind = (int)n[6], Team = (int)n[7],
            Energy = 100 * n[8],
#if GOAL
            IsGoal = n[9] == 1,
#endif
        };
    }

    static Scene ReadScene(int width, int height, bool[] walls, int rays) {
        var n = Several(5, Number);
        var level = new Agent.Level { Width = width, Height = height, Walls = walls, Things = Several(n[2], ReadThing).ToList() };
        return new Scene {
            Newborn = n[0] == 1, Level = level, Body = level.Things[(int)n[1]], Decided = new[] { n[3], n[4] },
            Wanted = Several(4 + 2 * rays, Number),
        };
    }

    static void Prepare(Scene scene) {
        if (scene.Newborn) player.Reset();
#if MOVED
        scene.Body.DecidedX = scene.Decided[0];
        scene.Body.DecidedY = scene.Decided[1];
#endif
#if REACTS
        scene.Body.InSight = 1000000;
#endif
    }

    static void Check(Scene scene) {
        Prepare(scene);
        long before = GC.GetAllocatedBytesForCurrentThread();
        var action = player.Think(scene.Level, scene.Body);
        allocated += GC.GetAllocatedBytesForCurrentThread() - before;
        if (!scene.Wanted.Take(4).SequenceEqual(new[] { action.Forward, action.Strafe, action.Turn, action.Shoot })) wrongActions++;
#if RAYS
        for (int ray = 0; ray < Agent.Rays; ray++) {
            double kind = scene.Wanted[4 + ray], distance = scene.Wanted[4 + Agent.Rays + ray];
            if (player.Sensed.Kinds[ray] != kind || player.Sensed.Distances[ray] != distance) wrongRays++;
        }
#else
        wrongRays = 0;
#endif
    }

    static void Main(string[] arguments) {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        int width = (int)Number(), height = (int)Number(), rays = (int)Number(), count = (int)Number();
        var walls = Several(width * height, () => Number() == 1);
        var scenes = Several(count, () => ReadScene(width, height, walls, rays));
        Check(scenes[0]);  // the runtime allocates as it compiles
        wrongRays = wrongActions = allocated = 0;
        Array.ForEach(scenes, Check);
        double began = Clock();
        int decisions = 0;
        do {
            foreach (var scene in scenes) {
                Prepare(scene);
                player.Think(scene.Level, scene.Body);
            }
            decisions += count;
        } while (Clock() - began < double.Parse(arguments[0]));
        Console.WriteLine($"{wrongRays} {wrongActions} {(Clock() - began) / decisions} {allocated}");
    }
}
